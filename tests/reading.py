"""The movements of a text, as the shipped model finds them."""

from ritornello.alignment.methods import Models
from ritornello.alignment.readers import read_source
from ritornello.runtime.cache import Cache

FINDER = Models(Cache()).finder


def movements_of(*texts):
    return FINDER.divide([read_source("note", text.encode()).sentences for text in texts])
