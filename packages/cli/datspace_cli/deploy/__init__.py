"""`datspace deploy`: what must hold first, what is asked of Cloudflare, and the order of steps."""
