"""The pages of a war on a map. Each checks who asks, since the services do not."""
