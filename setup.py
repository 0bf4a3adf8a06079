"""The one part of the build that pyproject.toml cannot express: the labs' pages go in the wheel."""

from setuptools import find_namespace_packages, setup

PAGES = "sandbox.labs.pages"
CODE = find_namespace_packages(include=["worlds*", "learners*", "controllers*", "sandbox*"])

setup(packages=[*CODE, PAGES], package_dir={PAGES: "docs/labs"})
