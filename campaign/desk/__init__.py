"""The umpire's desk and corrections."""
