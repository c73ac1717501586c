"""World War II and Korea: equipment and procedures that share Dirtside II's table."""
