task: pursuit
arena: {boundary: wrap}
