"""A pane for each run: its card, camera, instruments and plot."""
