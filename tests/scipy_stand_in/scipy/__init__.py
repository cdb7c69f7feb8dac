"""What the tests give Pyodide in place of SciPy. test_scipy_stand_in.py compares it with the real one."""
