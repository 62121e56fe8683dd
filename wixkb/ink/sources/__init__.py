"""Where pictures come from: files, folders, archives, data sets and Python objects."""
