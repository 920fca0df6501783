"""What a row's labels are: one class, or a set. No other package asks which."""
