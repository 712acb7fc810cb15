"""Words that text for learners must not use, because machine learning has a standard term for each."""

import re

_NONSTANDARD_TERM = re.compile(
    r"\b(?:pictures?|luck|cuts?|ground|fresh|rivals?|spots?|borders?|useless (?:columns?|\d)|fewest rows|features drawn"
    r"|impurity removed|lost when shuffled|asks? about|questions? in a row)\b",
    re.IGNORECASE,
)


def find_nonstandard_terms(text):
    return _NONSTANDARD_TERM.findall(text)
