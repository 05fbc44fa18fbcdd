"""What every service needs: errors, limits, settings, models, caching and serving."""
