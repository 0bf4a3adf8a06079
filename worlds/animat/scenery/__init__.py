"""What is fixed and the same in every arena: polygons, paths and the map."""
