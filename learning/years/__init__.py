"""Tell years from other numbers in tagged text."""

from .features import YearSettings
from .files import tag_years, train_years
from .marks import Names
from .model_file import format_model, load_model

__all__ = ["Names", "YearSettings", "format_model", "load_model", "tag_years", "train_years"]
