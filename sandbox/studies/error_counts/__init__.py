"""What the studies that count a supervised network's errors share: multiplexer and features."""
