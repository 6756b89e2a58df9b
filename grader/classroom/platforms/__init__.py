"""Whose each entry of a download is: a module for each way of naming them."""
