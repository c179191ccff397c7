"""psynorm survey"""
