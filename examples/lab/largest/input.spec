a b c
where
-1000 <= a, b, c <= 1000
