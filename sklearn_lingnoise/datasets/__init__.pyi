from ._labelled import read_labelled as read_labelled
from ._reviews import load_reviews as load_reviews
from ._sentences import fetch_sentences as fetch_sentences
