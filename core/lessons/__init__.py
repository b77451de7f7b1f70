"""What has been learned: how a lesson is recognised again, when it is due, and when it ends."""
