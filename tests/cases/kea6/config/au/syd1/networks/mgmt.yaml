subnet: lan
