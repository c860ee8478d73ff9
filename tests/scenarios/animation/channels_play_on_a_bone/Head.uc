class Head extends AnimChannel;

#include Reports.uci

defaultproperties
{
	Reports="Ping+AnimEnd"
}
