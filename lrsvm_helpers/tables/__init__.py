"""A learner's file to a Dataset, and new rows to the same columns. See docs/your-data.md.

grids finds the cells, layout the table among them, columns what a column's cells mean, roles what
the column is for, and features the columns of X. reading puts the steps together. For compare,
identifiers puts rows in groups, and recipe takes new rows through the same steps.
"""

from .columns import Doubt
from .features import Feature
from .reading import label_choices, read_table
from .recipe import NewRows, Recipe, table_of

__all__ = ["Doubt", "Feature", "NewRows", "Recipe", "label_choices", "read_table", "table_of"]
