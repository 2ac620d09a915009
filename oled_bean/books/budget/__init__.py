"""Revenue, costs, and the cap on lifetime spending."""
