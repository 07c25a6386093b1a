red in NAT : 3 quo 2 .
