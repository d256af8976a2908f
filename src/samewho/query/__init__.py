"""Every question that is put to a store. Python, the command line and the explorer all ask here, and nothing writes."""
