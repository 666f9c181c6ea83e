"""The chapters' tables, plots and drawings."""
