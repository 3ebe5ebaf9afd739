"""What the owner learns of callers: visits, and the words that found nothing."""
