"""The Python that runs in a page of the site, under Pyodide. `python.js` calls it through `calling`.

Pyodide has no PyAV, pyroomacoustics or Jupyter, and the site ships none of `iva_teach.views`.
"""
