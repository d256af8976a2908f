"""The grammar of resolved text. It reads words and mentions, since a store keeps no parse."""
