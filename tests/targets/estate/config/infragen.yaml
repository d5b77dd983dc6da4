dcs:
  au/syd1:
    targets:
      demo: {port: 22, ratio: 1.5, flag: true, answer: no, code: 007, nothing: null, list: [a, 1], map: {b: 1, a b: 2}}
