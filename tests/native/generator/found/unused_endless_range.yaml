# quick, stepping: a range with no bounds, kept only for a fault in its ends, was made as a list too long to hold
options: {bonus: 0}
state: {n: int}
actions: {go: {do: n += sum(bonus for i in turns..turns + 2)}}
