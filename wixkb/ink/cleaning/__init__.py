"""A page of pixels becomes marks on nothing, whatever the paper and the light."""
