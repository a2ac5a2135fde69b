# `verdikt gen` makes data/ from this file. The solution writes the answers.
solution: /submissions/accepted/@SOLUTION@
data:
  sample:
    data:
      - small:
          in: |
            4
            3 8 -2 5
  secret:
    data:
      # The generator's arguments: how many numbers, the least, the largest, and a seed.
      - one: @GENERATOR@ 1 1 1000 {seed}
      - ties: @GENERATOR@ 20 1 3 {seed}
      - negative: @GENERATOR@ 50 -1000000 -1 {seed}
      - random:
          generate: @GENERATOR@ 1000 -1000000000 1000000000 {seed}
          count: 5
