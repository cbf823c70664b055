"""The promises that every game keeps, as checks that can run on a game of your own."""
