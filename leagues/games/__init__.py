"""Fixtures fought in Warroom, escalation forces, and campaigns that count toward a league."""
