# Anderson (1986), chapter 4: each metric as [mean, half of its 99% interval].

- table: "4.11"
  world: multiplexer
  steps: 300000
  rows:
    rumelhart-sign: {mu: [1354, 575], nu: [0.00, 0.00]}
    rumelhart: {mu: [1962, 148], nu: [0.00, 0.00]}
    arp-penalty-prediction: {mu: [7411, 1773], nu: [0.08, 0.17]}
    arp-random-prediction: {mu: [10695, 2690], nu: [0.01, 0.00]}
    arp: {mu: [15725, 3129], nu: [0.01, 0.01]}
    arp-local: {mu: [20467, 6923], nu: [0.65, 1.08]}
    as-rp: {mu: [48754, 8662], nu: [3.36, 1.98]}
    polytope: {mu: [94977, 3079], nu: [14.2, 2.09]}
    guided-random: {mu: [103866, 3420], nu: [13.1, 2.36]}
    unguided-random: {mu: [115062, 229], nu: [17.0, 2.93]}
    rosenblatt: {mu: [121115, 92], nu: [23.9, 1.58]}

- table: "4.1"
  world: multiplexer
  steps: 300000
  rows:
    unguided-random,period=50: {mu: [140228, 263], nu: [25.6, 2.78]}
    unguided-random,period=100: {mu: [134397, 128], nu: [22.7, 2.88]}
    unguided-random,period=200: {mu: [127913, 237], nu: [23.4, 3.80]}
    unguided-random,period=400: {mu: [122209, 176], nu: [18.0, 3.21]}
    unguided-random,period=800: {mu: [117899, 342], nu: [16.5, 2.66]}
    unguided-random,period=1600: {mu: [115099, 324], nu: [15.7, 3.22]}
    unguided-random,period=3200: {mu: [112848, 462], nu: [18.4, 5.23]}
    unguided-random,period=6400: {mu: [112577, 803], nu: [17.0, 4.29]}
    unguided-random,period=12800: {mu: [111477, 1064], nu: [16.9, 3.96]}
    unguided-random,period=25600: {mu: [110654, 1535], nu: [17.7, 3.71]}

- table: "4.2"
  world: multiplexer
  steps: 300000
  rows:
    guided-random,spread=2,period=50: {mu: [138978, 898], nu: [27.2, 3.76]}
    guided-random,spread=2,period=100: {mu: [131957, 2102], nu: [24.1, 3.61]}
    guided-random,spread=2,period=200: {mu: [124089, 1345], nu: [18.4, 3.94]}
    guided-random,spread=2,period=400: {mu: [115390, 3271], nu: [13.8, 3.76]}
    guided-random,spread=2,period=800: {mu: [111205, 3851], nu: [13.3, 4.73]}
    guided-random,spread=2,period=1600: {mu: [106544, 3314], nu: [13.1, 4.21]}
    guided-random,spread=2,period=3200: {mu: [106818, 2524], nu: [12.5, 3.94]}
    guided-random,spread=2,period=6400: {mu: [108225, 2413], nu: [16.5, 4.48]}
    guided-random,spread=2,period=12800: {mu: [108620, 3615], nu: [17.6, 5.29]}
    guided-random,spread=0.1: {mu: [106894, 6204], nu: [18.9, 4.91]}
    guided-random,spread=0.2: {mu: [109454, 4897], nu: [17.1, 2.53]}
    guided-random,spread=0.5: {mu: [105343, 6124], nu: [14.9, 4.13]}
    guided-random,spread=1: {mu: [102583, 6128], nu: [11.4, 3.58]}
    guided-random,spread=4: {mu: [108128, 2797], nu: [15.6, 2.83]}
    guided-random,spread=8: {mu: [108498, 3066], nu: [15.0, 4.06]}

- table: "4.3"
  world: multiplexer
  steps: 300000
  rows:
    polytope,vertices=20,period=200: {mu: [118780, 6537], nu: [20.8, 4.04]}
    polytope,vertices=20,period=400: {mu: [105624, 4442], nu: [17.8, 4.33]}
    polytope,vertices=20,period=800: {mu: [99575, 5319], nu: [13.0, 3.82]}
    polytope,vertices=20,period=1600: {mu: [102449, 3654], nu: [12.6, 2.70]}
    polytope,vertices=20,period=3200: {mu: [109711, 1460], nu: [14.2, 2.76]}
    polytope,vertices=20,period=6400: {mu: [110860, 2058], nu: [15.7, 3.74]}
    polytope,vertices=20,period=12800: {mu: [110866, 2488], nu: [19.0, 3.93]}
    polytope,vertices=3: {mu: [100046, 6767], nu: [17.4, 2.78]}
    polytope,vertices=5: {mu: [96223, 4441], nu: [17.6, 4.51]}
    polytope,vertices=10: {mu: [94157, 4165], nu: [12.1, 1.97]}
    polytope,vertices=15: {mu: [102793, 4071], nu: [15.9, 6.15]}
    polytope,vertices=25: {mu: [107972, 2447], nu: [14.7, 4.24]}

- table: "4.4"
  world: multiplexer
  steps: 300000
  rows:
    rosenblatt,rate=0.03: {mu: [121085, 238], nu: [24.7, 3.54]}
    rosenblatt,rate=0.06: {mu: [121286, 168], nu: [23.6, 2.96]}
    rosenblatt,rate=0.125: {mu: [121112, 156], nu: [22.8, 3.11]}
    rosenblatt,rate=0.25: {mu: [121129, 176], nu: [22.0, 2.92]}
    rosenblatt,rate=0.5: {mu: [121175, 278], nu: [21.9, 2.83]}
    rosenblatt,rate=1: {mu: [121161, 169], nu: [24.0, 2.74]}
    rosenblatt,rate=2: {mu: [121132, 134], nu: [23.1, 3.18]}

# This table and the next print μ under the heading ν, and ν under μ.
- table: "4.5"
  world: multiplexer
  steps: 100000
  rows:
    rumelhart,momentum=0,rate=0.05: {mu: [35188, 63], nu: [19.8, 0.84]}
    rumelhart,momentum=0,rate=0.1: {mu: [31716, 1602], nu: [11.7, 3.30]}
    rumelhart,momentum=0,rate=0.25: {mu: [14144, 1426], nu: [0.3, 0.55]}
    rumelhart,momentum=0,rate=0.5: {mu: [6966, 1052], nu: [0.3, 0.39]}
    rumelhart,momentum=0,rate=1: {mu: [4944, 1224], nu: [0.7, 0.39]}
    rumelhart,momentum=0,rate=2: {mu: [3289, 935], nu: [0.2, 0.52]}
    rumelhart,momentum=0,rate=4: {mu: [3294, 836], nu: [0.2, 0.52]}
    rumelhart,momentum=0,rate=8: {mu: [13446, 4097], nu: [6.6, 2.93]}
    rumelhart,momentum=0,rate=16: {mu: [32422, 5497], nu: [18.3, 3.12]}
    rumelhart,momentum=0.5,rate=0.05: {mu: [34976, 496], nu: [18.9, 1.97]}
    rumelhart,momentum=0.5,rate=0.1: {mu: [33218, 1671], nu: [15.9, 4.57]}
    rumelhart,momentum=0.5,rate=0.25: {mu: [26245, 7354], nu: [9.3, 7.79]}
    rumelhart,momentum=0.5,rate=0.5: {mu: [11287, 2562], nu: [0.1, 0.26]}
    rumelhart,momentum=0.5,rate=1: {mu: [3836, 869], nu: [0.2, 0.52]}
    rumelhart,momentum=0.5,rate=2: {mu: [3267, 1229], nu: [1.0, 0.86]}
    rumelhart,momentum=0.5,rate=4: {mu: [8905, 2213], nu: [3.5, 1.55]}
    rumelhart,momentum=0.9,rate=0.05: {mu: [6130, 349], nu: [0.1, 0.26]}
    rumelhart,momentum=0.9,rate=0.1: {mu: [3207, 454], nu: [0.0, 0.00]}
    rumelhart,momentum=0.9,rate=0.25: {mu: [1747, 480], nu: [0.0, 0.00]}
    rumelhart,momentum=0.9,rate=0.5: {mu: [1492, 844], nu: [0.2, 0.52]}
    rumelhart,momentum=0.9,rate=1: {mu: [5802, 2686], nu: [1.9, 1.86]}

# The second row without momentum is illegible in our copy, and is left out.
- table: "4.6"
  world: multiplexer
  steps: 100000
  rows:
    rumelhart-sign,momentum=0,rate=0.1: {mu: [27759, 3438], nu: [7.2, 3.74]}
    rumelhart-sign,momentum=0,rate=0.5: {mu: [5846, 1370], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0,rate=1: {mu: [3013, 573], nu: [0.1, 0.26]}
    rumelhart-sign,momentum=0,rate=2: {mu: [2336, 355], nu: [0.1, 0.26]}
    rumelhart-sign,momentum=0,rate=4: {mu: [4378, 1179], nu: [1.0, 0.86]}
    rumelhart-sign,momentum=0.5,rate=0.1: {mu: [16447, 2504], nu: [1.6, 1.45]}
    rumelhart-sign,momentum=0.5,rate=0.25: {mu: [5427, 447], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0.5,rate=0.5: {mu: [2742, 369], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0.5,rate=1: {mu: [1536, 192], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0.5,rate=2: {mu: [2173, 767], nu: [0.1, 0.26]}
    rumelhart-sign,momentum=0.5,rate=4: {mu: [8524, 1175], nu: [3.6, 0.96]}
    rumelhart-sign,momentum=0.9,rate=0.05: {mu: [5091, 538], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0.9,rate=0.1: {mu: [2411, 310], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0.9,rate=0.25: {mu: [1310, 404], nu: [0.0, 0.00]}
    rumelhart-sign,momentum=0.9,rate=0.5: {mu: [1353, 796], nu: [0.2, 0.00]}
    rumelhart-sign,momentum=0.9,rate=1: {mu: [2968, 1309], nu: [0.7, 0.77]}

- table: "4.7"
  world: multiplexer
  steps: 300000
  rows:
    as-rp,prediction_rate=0.01,rate=0.01: {mu: [121756, 131], nu: [23.7, 3.56]}
    as-rp,prediction_rate=0.01,rate=0.04: {mu: [95602, 8825], nu: [11.6, 4.70]}
    as-rp,prediction_rate=0.01,rate=0.16: {mu: [42149, 16354], nu: [2.8, 3.12]}
    as-rp,prediction_rate=0.01,rate=0.64: {mu: [46453, 21080], nu: [4.6, 4.86]}
    as-rp,prediction_rate=0.01,rate=1.28: {mu: [75454, 20789], nu: [12.1, 5.56]}
    as-rp,prediction_rate=0.03,rate=0.01: {mu: [121867, 224], nu: [24.3, 3.51]}
    as-rp,prediction_rate=0.03,rate=0.04: {mu: [90639, 14970], nu: [10.2, 5.29]}
    as-rp,prediction_rate=0.03,rate=0.16: {mu: [61708, 15251], nu: [5.7, 3.11]}
    as-rp,prediction_rate=0.03,rate=0.64: {mu: [65222, 16051], nu: [9.3, 4.13]}
    as-rp,prediction_rate=0.03,rate=1.28: {mu: [40169, 20829], nu: [5.4, 4.18]}
    as-rp,prediction_rate=0.1,rate=0.01: {mu: [121436, 270], nu: [24.6, 2.78]}
    as-rp,prediction_rate=0.1,rate=0.04: {mu: [95407, 8819], nu: [13.7, 4.61]}
    as-rp,prediction_rate=0.1,rate=0.16: {mu: [48320, 13120], nu: [3.5, 2.04]}
    as-rp,prediction_rate=0.1,rate=0.64: {mu: [50817, 24206], nu: [4.7, 3.87]}
    as-rp,prediction_rate=0.1,rate=1.28: {mu: [79975, 21263], nu: [13.2, 4.59]}

- table: "4.8"
  world: multiplexer
  steps: 300000
  rows:
    arp,penalty=0.001: {mu: [24960, 10347], nu: [0.52, 1.30]}
    arp,penalty=0.002: {mu: [25234, 7486], nu: [0.33, 0.80]}
    arp,penalty=0.004: {mu: [14493, 5557], nu: [0.02, 0.01]}
    arp,penalty=0.008: {mu: [20046, 5918], nu: [0.01, 0.01]}
    arp,penalty=0.016: {mu: [107729, 7101], nu: [18.80, 6.65]}
    arp,penalty=0.032: {mu: [118806, 185], nu: [23.00, 3.26]}
    arp,rate=0.1: {mu: [51109, 10157], nu: [1.30, 2.02]}
    arp,rate=0.2: {mu: [25377, 5479], nu: [0.08, 0.03]}
    arp,rate=0.4: {mu: [20301, 7050], nu: [1.80, 4.63]}
    arp,rate=0.8: {mu: [17320, 7553], nu: [0.71, 1.53]}
    arp,rate=1.6: {mu: [15167, 3908], nu: [0.01, 0.00]}
    arp,rate=3.2: {mu: [81798, 16013], nu: [11.60, 8.63]}

- table: "4.9"
  world: multiplexer
  steps: 300000
  rows:
    arp-local,rate=1,penalty=0: {mu: [16069, 10750], nu: [1.32, 2.24]}
    arp-local,rate=1,penalty=0.00001: {mu: [28822, 15678], nu: [3.07, 2.84]}
    arp-local,rate=1,penalty=0.0001: {mu: [12512, 4937], nu: [0.24, 0.52]}
    arp-local,rate=1,penalty=0.0002: {mu: [17830, 7706], nu: [1.07, 1.72]}
    arp-local,rate=1,penalty=0.0005: {mu: [10418, 1973], nu: [0.39, 0.55]}
    arp-local,rate=1,penalty=0.001: {mu: [14539, 1997], nu: [0.76, 0.87]}
    arp-local,rate=1,penalty=0.002: {mu: [21145, 2279], nu: [4.64, 5.51]}
    arp-local,rate=1,penalty=0.004: {mu: [34506, 1613], nu: [6.53, 4.69]}
    arp-local,rate=1,penalty=0.008: {mu: [64436, 1644], nu: [10.30, 3.18]}
    arp-local,rate=0.01: {mu: [122127, 116], nu: [23.72, 3.05]}
    arp-local,rate=0.25: {mu: [40581, 16852], nu: [2.84, 3.61]}
    arp-local,rate=0.5: {mu: [17109, 7221], nu: [0.55, 1.27]}
    arp-local,rate=0.75: {mu: [23290, 10555], nu: [1.31, 1.69]}
    arp-local,rate=1.25: {mu: [22467, 12298], nu: [1.44, 2.66]}

# The sweep of τ_α is labelled ρ_α = 0.1, but shares a row with ρ_α = 16, so we read 16.
- table: "4.10"
  world: multiplexer
  steps: 50000
  rows:
    arp-penalty-prediction,threshold=0.5,prediction_rate=0: {mu: [11246, 1965], nu: [7.30, 5.06]}
    arp-penalty-prediction,threshold=0.5,prediction_rate=1: {mu: [20009, 223], nu: [23.50, 3.11]}
    arp-penalty-prediction,threshold=0.5,prediction_rate=2: {mu: [18004, 2032], nu: [19.90, 6.85]}
    arp-penalty-prediction,threshold=0.5,prediction_rate=4: {mu: [10795, 3324], nu: [4.70, 5.51]}
    arp-penalty-prediction,threshold=0.5,prediction_rate=8: {mu: [4682, 1498], nu: [0.54, 1.21]}
    arp-penalty-prediction,threshold=0.5,prediction_rate=16: {mu: [6143, 2389], nu: [3.20, 3.06]}
    arp-penalty-prediction,threshold=0.5,prediction_rate=32: {mu: [7712, 2734], nu: [7.10, 5.29]}
    arp-penalty-prediction,threshold=1,prediction_rate=4: {mu: [19786, 325], nu: [22.60, 3.35]}
    arp-penalty-prediction,threshold=1,prediction_rate=8: {mu: [10142, 4136], nu: [6.20, 6.75]}
    arp-penalty-prediction,threshold=1,prediction_rate=16: {mu: [6779, 1626], nu: [0.37, 0.52]}
    arp-penalty-prediction,threshold=1,prediction_rate=32: {mu: [8253, 1723], nu: [3.80, 3.85]}
    arp-penalty-prediction,threshold=1.5,prediction_rate=4: {mu: [17297, 2781], nu: [14.70, 7.79]}
    arp-penalty-prediction,threshold=1.5,prediction_rate=8: {mu: [8301, 2403], nu: [4.20, 5.51]}
    arp-penalty-prediction,threshold=1.5,prediction_rate=16: {mu: [4761, 2225], nu: [0.26, 0.52]}
    arp-penalty-prediction,threshold=1.5,prediction_rate=32: {mu: [8140, 3714], nu: [5.20, 5.52]}
    arp-penalty-prediction,threshold=2,prediction_rate=4: {mu: [20209, 53], nu: [25.00, 3.66]}
    arp-penalty-prediction,threshold=2,prediction_rate=8: {mu: [19185, 1477], nu: [19.40, 6.28]}
    arp-penalty-prediction,threshold=2,prediction_rate=16: {mu: [14733, 4688], nu: [12.70, 6.68]}
    arp-penalty-prediction,threshold=2,prediction_rate=32: {mu: [10030, 3328], nu: [4.00, 3.84]}
    arp-penalty-prediction,threshold=4,prediction_rate=4: {mu: [20234, 55], nu: [23.80, 1.32]}
    arp-penalty-prediction,threshold=4,prediction_rate=8: {mu: [20252, 66], nu: [22.10, 3.19]}
    arp-penalty-prediction,threshold=4,prediction_rate=16: {mu: [20254, 66], nu: [23.70, 3.12]}
    arp-penalty-prediction,threshold=4,prediction_rate=32: {mu: [20240, 72], nu: [23.00, 3.21]}
    arp-penalty-prediction,spread=0.01: {mu: [7695, 2304], nu: [2.78, 2.66]}
    arp-penalty-prediction,spread=0.2: {mu: [8698, 3030], nu: [0.48, 1.05]}
    arp-penalty-prediction,spread=0.4: {mu: [18542, 2108], nu: [18.00, 5.89]}
    arp-penalty-prediction,spread=0.6: {mu: [20242, 100], nu: [23.80, 2.90]}
    arp-penalty-prediction,spread=0.8: {mu: [20340, 64], nu: [23.20, 2.27]}
    arp-penalty-prediction,spread=1: {mu: [20243, 74], nu: [23.70, 2.13]}
