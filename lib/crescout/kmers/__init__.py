"""Windows of DNA read as 8-mers, and a weight for each 8-mer."""
