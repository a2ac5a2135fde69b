largest, best = -1000000001, 0
for position in range(1, int(input()) + 1):
    print("?", position, flush=True)
    number = int(input())
    if number > largest:
        largest, best = number, position
print("!", best, flush=True)
