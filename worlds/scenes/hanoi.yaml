task: hanoi
cycles: 2000
