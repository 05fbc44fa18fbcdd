"""Classical form: sonata form, ternary form and rondo, from the key plan and the returns."""

from ritornello.segmentation.classical.method import load

__all__ = ["load"]
