task: cart-pole
cycles: 3000
