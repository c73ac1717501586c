"""Designing and costing vehicles and infantry teams."""
