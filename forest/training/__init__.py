"""From settings to a data set to a fitted forest, with the caches and the cost budget; and its evaluation."""
