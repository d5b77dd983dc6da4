options:
  - {name: ups, code: 43, type: empty, encapsulate: ups}
  - {space: ups, name: cookie, code: 1, type: string, data: 1APC}
