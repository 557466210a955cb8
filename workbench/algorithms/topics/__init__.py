"""Topic models, on a sparse matrix of documents by words."""
