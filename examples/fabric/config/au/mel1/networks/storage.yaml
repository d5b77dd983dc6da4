subnet: storage
subnet6: storage6
