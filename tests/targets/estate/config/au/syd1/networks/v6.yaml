subnet: lan6
