"""Parses lesson files and encodes the course as JSON. docs/lessons.md describes the file format."""

from forest.lessons.course import encode_course, load_course
from forest.lessons.parser import Lesson, Step

__all__ = ["Lesson", "Step", "encode_course", "load_course"]
