// The second map holds a player of another class.
class Visitor extends Guest;
