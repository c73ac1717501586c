"""The battlefield editor: tables that people draw, save and fight on."""
