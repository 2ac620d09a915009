"""Reports. They read the index alone, and never add one currency to another."""
