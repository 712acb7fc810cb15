"""A random forest in plain numpy. To see how one works, read the files in this order:

    tree.py        decision trees as arrays, and how a sample reaches its leaf
    frontier.py    the nodes waiting to be split, with their samples sorted by feature value
    criterion.py   Gini impurity, entropy and squared error
    incremental.py the same for many classes, updated one sample at a time
    splitter.py    the best split of each node on one feature
    builder.py     building trees, one level at a time
    levels.py      the finished levels, concatenated into trees
    pruning.py     limiting the leaves, and cost-complexity pruning
    tasks.py       votes, predictions and scores, for classification and for regression
    weights.py     sample and class weights
    batch.py       trees that are built together, and the sums of their votes
    bootstrap.py   each tree's sample, drawn with replacement
    fitting.py     from bootstrap samples to batches of trees
    ensemble.py    the forest: averaging, out-of-bag scores and truncation
    estimators.py  RandomForestClassifier and RandomForestRegressor

Nothing here loops over trees, nodes or samples. Each step works on all of them at once, as arrays, and
comments give the arrays' shapes.
"""
