task: conditional-approach
cycles: 100
arena: {width: 3.2, height: 3.2, boundary: open}
animat: {position: [1.6, 1.6]}
